package io.iotdbwal.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import javax.net.ServerSocketFactory;
import org.apache.iotdb.common.rpc.thrift.TSStatus;
import org.apache.iotdb.service.rpc.thrift.IClientRPCService;
import org.apache.iotdb.service.rpc.thrift.ServerProperties;
import org.apache.iotdb.service.rpc.thrift.TSCloseOperationReq;
import org.apache.iotdb.service.rpc.thrift.TSExecuteStatementReq;
import org.apache.iotdb.service.rpc.thrift.TSExecuteStatementResp;
import org.apache.iotdb.service.rpc.thrift.TSFetchResultsReq;
import org.apache.iotdb.service.rpc.thrift.TSFetchResultsResp;
import org.apache.iotdb.service.rpc.thrift.TSOpenSessionReq;
import org.apache.iotdb.service.rpc.thrift.TSOpenSessionResp;
import org.apache.iotdb.service.rpc.thrift.TSProtocolVersion;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.layered.TFramedTransport;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.read.common.block.TsBlockBuilder;
import org.apache.tsfile.read.common.block.column.TsBlockSerde;
import org.apache.tsfile.utils.Binary;

/** A Thrift server with set answers, for what other releases and failing servers do. */
final class MockNode implements AutoCloseable {
  static final String PASSWORD = "Secret_4711";

  /** By statement. Any other is a syntax error. */
  final Map<String, Supplier<TSExecuteStatementResp>> answers = new ConcurrentHashMap<>();

  final Queue<TSFetchResultsResp> fetches = new ConcurrentLinkedQueue<>();
  final List<Object> requests = new CopyOnWriteArrayList<>();
  volatile String version = "1.3.3";
  volatile int loginCode = 200;

  private final ServerSocket listener;
  private final List<Socket> clients = new CopyOnWriteArrayList<>();

  MockNode() throws IOException {
    this(ServerSocketFactory.getDefault());
  }

  MockNode(ServerSocketFactory sockets) throws IOException {
    listener = sockets.createServerSocket(0, 10, InetAddress.getByName("127.0.0.1"));
    answer("SHOW CLUSTERID", "ClusterId", "c1");
    answer(
        "SHOW VARIABLES", "Variable|Value", "DataReplicationFactor|2", "ReadConsistencyLevel|weak");
    answer(
        "LIST PRIVILEGES OF USER `reader`",
        "Role|Path|Privileges",
        "|root.**|READ_DATA",
        "|root.**|READ_SCHEMA");
    background(this::accept);
  }

  Address address() {
    return new Address("127.0.0.1", listener.getLocalPort());
  }

  ConnectionSettings settings() {
    return new ConnectionSettings(List.of(address()), "reader", PASSWORD, null);
  }

  Connection open() {
    return Connection.open(settings(), "c1");
  }

  <T> List<T> requests(Class<T> type) {
    return requests.stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** Sets an answer of text columns, with a bar between two cells. */
  void answer(String sql, String names, String... rows) {
    answers.put(sql, () -> result(names, rows));
  }

  static TSExecuteStatementResp result(String names, String... rows) {
    return new TSExecuteStatementResp(new TSStatus(200))
        .setQueryId(7)
        .setColumns(List.of(names.split("\\|")))
        .setQueryResult(blocks(rows));
  }

  static TSFetchResultsResp fetched(boolean more, String... rows) {
    return new TSFetchResultsResp(new TSStatus(200), rows.length > 0, true)
        .setQueryResult(blocks(rows))
        .setMoreData(more);
  }

  private static List<ByteBuffer> blocks(String... rows) {
    if (rows.length == 0) {
      return List.of();
    }
    int width = rows[0].split("\\|", -1).length;
    TsBlockBuilder block = new TsBlockBuilder(Collections.nCopies(width, TSDataType.TEXT));
    for (String row : rows) {
      String[] cells = row.split("\\|", -1);
      for (int i = 0; i < width; i++) {
        block.getColumnBuilder(i).writeBinary(new Binary(cells[i], UTF_8));
      }
      block.getTimeColumnBuilder().writeLong(0);
      block.declarePosition();
    }
    try {
      return List.of(new TsBlockSerde().serialize(block.build()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        clients.add(client);
        background(() -> serve(client));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void serve(Socket client) {
    Class<?>[] service = {IClientRPCService.Iface.class};
    Object handler =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            service,
            (proxy, method, args) -> reply(args == null ? method.getName() : args[0]));
    var processor = new IClientRPCService.Processor<>((IClientRPCService.Iface) handler);
    try (client) {
      TProtocol protocol = new TBinaryProtocol(new TFramedTransport(new TSocket(client)));
      while (true) {
        processor.process(protocol, protocol);
      }
    } catch (IOException | TException gone) {
      // The client has left, or does not speak this protocol.
    }
  }

  private Object reply(Object request) {
    requests.add(request);
    if (request instanceof TSOpenSessionReq login) {
      int code = login.getPassword().equals(PASSWORD) ? loginCode : 801;
      return new TSOpenSessionResp(
              new TSStatus(code).setMessage("No."), TSProtocolVersion.IOTDB_SERVICE_PROTOCOL_V3)
          .setSessionId(1);
    } else if (request instanceof TSExecuteStatementReq statement) {
      return answers
          .getOrDefault(
              statement.getStatement(),
              () -> new TSExecuteStatementResp(new TSStatus(700).setMessage("Syntax\nerror")))
          .get();
    } else if (request instanceof TSFetchResultsReq) {
      return fetches.remove();
    } else if (request instanceof TSCloseOperationReq) {
      return new TSStatus(200);
    }
    return request.equals("getProperties") ? new ServerProperties(version, List.of(), "us", 1) : 1L;
  }

  static void background(Runnable job) {
    Thread thread = new Thread(job);
    thread.setDaemon(true);
    thread.start();
  }

  /** As a server that is killed. */
  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket client : clients) {
      client.close();
    }
  }
}
