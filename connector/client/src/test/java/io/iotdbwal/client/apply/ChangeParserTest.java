package io.iotdbwal.client.apply;

import static io.iotdbwal.client.apply.Records.SOURCE;
import static io.iotdbwal.client.apply.Records.insert;
import static io.iotdbwal.client.apply.Records.parse;
import static io.iotdbwal.client.apply.Records.tagged;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Input that the plugin does not write. ParsedRecordsTest has what it does write. */
class ChangeParserTest {
  @Test
  void takesFieldsInAnyOrderAndIgnoresUnknownOnes() {
    Insert insert =
        (Insert)
            parse(
                "{'later':[{}],'values':{'a':[1,null]},'attributes':{'m':[null,'x']},"
                    + SOURCE
                    + ",'tags':{'line':['a',null]},'time':[7,8],'table':'t','database':'db','op':'insert'}");

    assertThat(insert.source().origin()).isEqualTo(new Origin("c", 1, "r1"));
    assertThat(insert.rows()).isEqualTo(2);
    assertThat(insert.device(0)).isEqualTo(tagged("line", "a"));
    assertThat(insert.device(1)).isEqualTo(tagged());
    assertThat(insert.time(1)).isEqualTo(8);
    assertThat(insert.value(0, 0)).isEqualTo(1L);
    assertThat(insert.value(1, 0)).isNull();
    assertThat(insert.attributes(0)).containsExactly(entry("m", null));
  }

  @Test
  void theFieldTypesGivesEachValueItsClass() {
    Insert insert =
        insert(
            "'device':'d','time':1,'values':{'a':1,'b':'NaN','c':2},"
                + "'types':{'c':'TIMESTAMP','b':'FLOAT','a':'DATE'}");

    assertThat(IntStream.range(0, 3).mapToObj(field -> insert.value(0, field)))
        .containsExactly(LocalDate.of(1970, 1, 2), Float.NaN, 2L);
    assertThat(insert.type(2)).isEqualTo(FieldType.TIMESTAMP);
  }

  @Test
  void numbersAreRoundedAsTheJdkRoundsThem() {
    Random random = new Random(1);
    List<String> numbers =
        new ArrayList<>(List.of("-0", "-0.0", "1e400", "1e-400", "2.2250738585072011e-308"));
    for (int i = 0; i < 2_000; i++) {
      double wide = Double.longBitsToDouble(random.nextLong(0x7FEF_FFFF_FFFF_FFFFL));
      float narrow = Float.intBitsToFloat(random.nextInt(0x7F7F_FFFF));
      numbers.add(Double.toString(-wide));
      numbers.add(Float.toString(narrow));
      numbers.add(halfway(wide, Math.nextUp(wide)));
      numbers.add(halfway(narrow, Math.nextUp(narrow)));
    }

    for (String number : numbers) {
      Insert insert =
          insert(
              "'device':'d','time':1,'values':{'f':%s,'d':%1$s},'types':{'f':'FLOAT','d':'DOUBLE'}"
                  .formatted(number));
      assertThat(insert.value(0, 0)).as(number).isEqualTo(Float.valueOf(number));
      assertThat(insert.value(0, 1)).as(number).isEqualTo(Double.valueOf(number));
    }
  }

  @Test
  void withoutASchemaValuesAreAsJsonHasThem() {
    Insert insert =
        insert(
            "'device':'d','time':1,'values':{'a':9223372036854775807,'b':-0.0,'c':'NaN','d':true}");

    assertThat(insert.type(0)).isNull();
    assertThat(IntStream.range(0, 4).mapToObj(field -> insert.value(0, field)))
        .containsExactly(Long.MAX_VALUE, -0.0, "NaN", true);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ""                            | the value is no JSON object
          [1]                           | the value is no JSON object
          {'op':'insert'                | the value is not JSON
          {'op':[1,                     | the value is not JSON
          {} {}                         | more JSON follows
          {'id':'gap'}                  | 'op' is missing or null
          {'schema':null,'payload':7}   | 'payload' is an integer, but must be an object
          {'op':'insert'}               | 'source' is missing
          {'op':'update',SOURCE}        | 'op' is 'update'
          """)
  void refusesWhatIsNoChange(String json, String reason) {
    assertRefused(json.replace("SOURCE", SOURCE), reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          insert | 'time':1,'values':{}                            | either 'device' or 'table'
          insert | 'device':'d','time':1.5,'values':{}             | 'time' is a floating-point
          insert | 'device':'d','time':[],'values':{}              | 'time' is an empty array
          insert | 'device':'d','time':1                           | 'values' is missing
          insert | 'device':'d','time':1,'values':{'a':[1]}        | 'a' is an array
          insert | 'device':'d','time':[1,2],'values':{'a':[1]}    | 'a' has 1 cells, but 'time' has 2
          insert | 'device':'d','time':1,'column':'a'              | no 'source.column'
          insert | 'table':'t','time':1,'tags':{'a':1},'values':{} | 'a' is an integer
          delete | 'table':'t'                                     | 'delete' is missing
          delete | 'delete':[{'from':1}]                           | 'paths' is missing
          delete | 'table':'t','delete':[{'paths':['a.b']}]        | 'match' is missing
          delete | 'table':'t','delete':[{'match':[{'tag':0,'is':'null'}]}]  | 'tag' is out of range
          delete | 'table':'t','delete':[{'match':[{'tag':1,'is':'like'}]}]  | 'is' is 'like'
          delete | 'table':'t','delete':[{'match':[{'tag':1,'is':'equal'}]}] | 'value' is missing
          """)
  void refusesAChangeThatItWouldHaveToGuess(String op, String fields, String reason) {
    assertRefused("{'op':'%s','database':'db',%s,%s}".formatted(op, fields, SOURCE), reason);
  }

  @Test
  void refusesATombstone() {
    assertThatThrownBy(() -> new ChangeParser().parse(null))
        .isInstanceOf(MalformedRecordException.class)
        .hasMessageContaining("no value");
  }

  private static String halfway(double low, double high) {
    return new BigDecimal(low).add(new BigDecimal(high)).divide(BigDecimal.valueOf(2)).toString();
  }

  private static void assertRefused(String json, String reason) {
    assertThatThrownBy(() -> parse(json))
        .isInstanceOf(MalformedRecordException.class)
        .hasMessageContaining(reason);
  }
}
