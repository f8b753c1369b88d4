-- @tree
CREATE DATABASE root.Cam
-- @insertTablet {"target":"root.Cam.C1","cols":["frame","label"],"types":["TEXT","STRING"],"rows":[[1,"hex:ffd8ffe0","é"],[2,"hex:fed9fee1","hex:41c3"],[3,"hex:efbfbd",null]]}
SELECT CAST(frame AS BLOB), CAST(label AS BLOB) FROM root.Cam.C1
-- @table
CREATE DATABASE Garage
USE Garage
CREATE TABLE Lift(Id STRING TAG, Maker STRING ATTRIBUTE, Frame TEXT FIELD)
INSERT INTO Lift(time,Id,Maker,Frame) VALUES (4,'A','m','ok')
-- @insertTablet {"target":"Lift","cols":["Id","Maker","Frame"],"types":["STRING","STRING","TEXT"],"cats":["TAG","ATTRIBUTE","FIELD"],"rows":[[5,"hex:ff41","hex:fe42","hex:80"]]}
SELECT time, CAST(id AS BLOB) AS id, CAST(maker AS BLOB) AS maker, CAST(frame AS BLOB) AS frame FROM Lift
