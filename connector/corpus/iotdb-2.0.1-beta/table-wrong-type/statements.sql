-- @table
CREATE DATABASE quay
USE quay
CREATE TABLE crane(id STRING TAG, tons DOUBLE FIELD, lifts INT32 FIELD)
CREATE TABLE berth(port STRING TAG, id STRING TAG, owner STRING ATTRIBUTE, depth FLOAT FIELD, since DATE FIELD, note TEXT FIELD)
CREATE TABLE tide(level INT32 FIELD, flow INT64 FIELD)
CREATE TABLE gate(a BOOLEAN FIELD, b BOOLEAN FIELD, c INT32 FIELD, d DOUBLE FIELD, e TEXT FIELD)
CREATE TABLE lamp(lit BOOLEAN FIELD, nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn INT32 FIELD)
CREATE TABLE buoy(lit BOOLEAN FIELD, volts INT32 FIELD) WITH (TTL=3600000)
-- The bad value in the last, first and middle row, in every row, and in a single row.
INSERT INTO crane(time,id,tons,lifts) VALUES (1,'a',1.5,1)
INSERT INTO crane(time,id,tons,lifts) VALUES (2,'a',2.5,2),(3,'a','n/a',3)
-- answer: 507: Fail to insert measurements [tons] caused by [data type is not consistent, input n/a, registered DOUBLE]
INSERT INTO crane(time,id,tons,lifts) VALUES (4,'a','n/a',4),(5,'b',5.5,5)
-- answer: 507: Fail to insert measurements [tons] caused by [data type is not consistent, input n/a, registered DOUBLE]
INSERT INTO crane(time,id,tons,lifts) VALUES (6,'a',6.5,6),(7,'a',7.5,'n/a'),(8,'b',8.5,8)
-- answer: 507: Fail to insert measurements [lifts] caused by [data type is not consistent, input n/a, registered INT32]
INSERT INTO crane(time,id,tons,lifts) VALUES (9,'a','x',9),(10,'a','y',10)
-- answer: 507: Fail to insert measurements [tons] caused by [data type is not consistent, input x, registered DOUBLE]
INSERT INTO crane(time,id,tons,lifts) VALUES (11,'a','x',11)
-- answer: 507: Fail to insert measurements [tons] caused by [data type is not consistent, input x, registered DOUBLE]
-- Bad values in different columns, so that no count is right and no field is left.
INSERT INTO crane(time,id,tons,lifts) VALUES (12,'a','x',12),(13,'a',13.5,'y')
-- answer: 507: Fail to insert measurements [tons] caused by [data type is not consistent, input x, registered DOUBLE]
-- Nulls, a field before the tag, no column list, and rows of two time partitions.
INSERT INTO crane(time,id,tons,lifts) VALUES (14,null,null,null),(15,'a','x',null)
-- answer: 507: Fail to insert measurements [tons] caused by [data type is not consistent, input x, registered DOUBLE]
INSERT INTO crane(time,tons,id,lifts) VALUES (16,16.5,'a',16),(17,17.5,'b',17)
-- answer: 507: Fail to insert measurements [tons] caused by [data type is not consistent, input b, registered DOUBLE]
INSERT INTO crane VALUES (18,'a',18.5,18),(19,'a','x',19)
-- answer: 701: Measurement contains null or empty string: [id, null, lifts]
INSERT INTO crane(time,id,tons,lifts) VALUES (20,'a',20.5,20),(1767225600000,'a','x',21)
-- answer: 507: Fail to insert measurements [tons] caused by [data type is not consistent, input x, registered DOUBLE]
-- @insertTablet {"target":"crane","cols":["id","tons","lifts"],"types":["STRING","TEXT","INT32"],"cats":["TAG","FIELD","FIELD"],"rows":[[22,"a","x",22],[23,"a","y",23]]}
-- answer: 507: Fail to insert measurements [tons] caused by [Incompatible data type of column tons: TEXT/DOUBLE]
-- Tags and attributes take any value. A tag that is left out keeps the rows apart.
INSERT INTO berth(time,port,id,owner,depth,since,note) VALUES (30,1,true,2.5,1.5,'2024-02-03','a'),(31,'p','q','r',2.5,'never','b')
-- answer: 507: Fail to insert measurements [since] caused by [data type is not consistent, input never, registered DATE because Invalid date format. Please use YYYY-MM-DD format.]
INSERT INTO berth(time,id,owner,depth,note) VALUES (32,'s','t',1.5,'c'),(33,'s','t','deep','d')
-- answer: 507: Fail to insert measurements [depth] caused by [data type is not consistent, input deep, registered FLOAT]
-- No tags, and then no column at all.
INSERT INTO tide(time,level,flow) VALUES (40,1,2),(41,'x',3)
-- answer: 507: Fail to insert measurements [level] caused by [data type is not consistent, input x, registered INT32]
INSERT INTO tide(time,level) VALUES (42,1),(43,'x'),(44,3)
-- answer: 507: Fail to insert measurements [level] caused by [data type is not consistent, input x, registered INT32]
-- No tags and a BOOLEAN first, whose bytes can be read as a name's length.
INSERT INTO gate(time,a,b,c,d,e) VALUES (50,false,false,1,0.1,'e'),(51,false,true,2,0.1,'f')
INSERT INTO gate(time,a,c) VALUES (52,false,1),(53,true,2),(54,false,'x'),(55,false,4)
-- answer: 507: Fail to insert measurements [c] caused by [data type is not consistent, input x, registered INT32]
INSERT INTO gate(time,a,b,c) VALUES (56,false,false,1),(57,false,true,2),(58,true,true,'x'),(59,false,null,4)
-- answer: 507: Fail to insert measurements [c] caused by [data type is not consistent, input x, registered INT32]
INSERT INTO gate(time,a,c,d) VALUES (60,false,1,0.1),(61,false,2,'x')
-- answer: 507: Fail to insert measurements [d] caused by [data type is not consistent, input x, registered DOUBLE]
INSERT INTO gate(time,a,d,c) VALUES (62,false,0.1,1),(63,false,0.1,'x')
-- answer: 507: Fail to insert measurements [c] caused by [data type is not consistent, input x, registered INT32]
INSERT INTO gate(time,a,e,c) VALUES (64,false,'text',1),(65,null,'more','x')
-- answer: 507: Fail to insert measurements [c] caused by [data type is not consistent, input x, registered INT32]
INSERT INTO gate(time,a,c) VALUES (66,false,1),(1767225600001,false,'x')
-- answer: 507: Fail to insert measurements [c] caused by [data type is not consistent, input x, registered INT32]
-- A name whose length has the same bytes as one false value and the end of its row.
INSERT INTO lamp(time,lit,nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn) VALUES (70,false,1)
INSERT INTO lamp(time,lit,nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn) VALUES (71,false,1),(72,true,2)
INSERT INTO lamp(time,lit,nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn) VALUES (73,false,1),(74,false,'x')
-- answer: 507: Fail to insert measurements [nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn] caused by [data type is not consistent, input x, registered INT32]
-- @tree
CREATE DATABASE root.quay
INSERT INTO root.quay.crane(time,tons,lifts) VALUES (80,1.5,1)
INSERT INTO root.quay.crane(time,tons,lifts) VALUES (81,2.5,2),(82,'n/a',3),(83,4.5,'n/a')
-- answer: 507: Fail to insert measurements [tons] caused by [data type is not consistent, input 'n/a', registered DOUBLE]
-- @table
USE quay
-- With an expired row, no separator follows.
INSERT INTO buoy(time,lit,volts) VALUES (1,true,1),(4102444800000,false,'x'),(4102444800001,false,3)
-- answer: 507: Fail to insert measurements [volts] caused by [data type is not consistent, input x, registered INT32]
