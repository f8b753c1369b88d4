package io.iotdbwal.connection;

import io.iotdbwal.connection.ConnectionException.Kind;
import io.iotdbwal.connection.ConnectionException.Setting;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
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
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.layered.TFramedTransport;
import org.jspecify.annotations.Nullable;

/**
 * One login in one dialect, on IoTDB's Thrift stub. IoTDB's Session class is not used: it swaps the
 * columns of a 1.3 server, takes a forgotten query for a finished one, and checks no host name.
 */
final class Session {
  private static final int SUCCESS = 200;
  private static final int WRONG_PASSWORD = 801;
  private static final int NOT_LOGGED_IN = 802;
  private static final int NO_PERMISSION = 803;
  private static final int NO_SUCH_USER = 804;
  private static final int EXPIRED_PASSWORD = 820;
  private static final int LOCKED_OUT = 822;

  private static final int LOGIN_MILLIS = 10_000;
  private static final int MAX_FRAME = 512 << 20;

  /** The first bytes of another protocol's answer read as a frame of hundreds of megabytes. */
  private static final int MAX_LOGIN_FRAME = 1 << 20;

  /** IoTDB counts the time that a consumer takes, so its default of a minute is too short. */
  private static final long QUERY_MILLIS = 24 * 3_600_000L;

  private final Address address;
  private final ConnectionSettings settings;
  private final Dialect dialect;
  private final Socket socket = new Socket();
  private @Nullable Login login;

  private record Login(IClientRPCService.Client stub, long sessionId, long statementId) {}

  private interface Call<T> {
    T on(Login login) throws TException;
  }

  /** Connects at the first call. */
  Session(Address address, ConnectionSettings settings, Dialect dialect) {
    this.address = address;
    this.settings = settings;
    this.dialect = dialect;
  }

  ServerProperties properties() {
    return call(login -> login.stub().getProperties());
  }

  /** Runs a statement, gives its rows if it has any, and returns the names of its columns. */
  List<String> query(String sql, Consumer<Row> rows) {
    TSExecuteStatementResp first =
        call(
            login ->
                login
                    .stub()
                    .executeStatementV2(
                        new TSExecuteStatementReq(login.sessionId(), sql, login.statementId())
                            .setFetchSize(Answer.FIRST_FETCH)
                            .setTimeout(QUERY_MILLIS)));
    check(first.getStatus(), sql);
    if (!first.isSetColumns()) {
      return List.of();
    }
    try {
      Answer answer = new Answer(first);
      answer.give(Objects.requireNonNullElse(first.getQueryResult(), List.of()), rows);
      for (boolean more = first.isMoreData(); more; ) {
        TSFetchResultsResp next = fetch(sql, first.getQueryId(), answer.nextFetch());
        answer.give(next.getQueryResult(), rows);
        more = next.isMoreData();
      }
      return answer.names();
    } finally {
      release(first.getQueryId());
    }
  }

  /** Closes the socket itself, which never waits. IoTDB then ends the session and its queries. */
  void close() {
    try {
      socket.close();
    } catch (IOException e) {
      // It is closed all the same.
    }
  }

  private TSFetchResultsResp fetch(String sql, long queryId, int rows) {
    TSFetchResultsResp next =
        call(
            login ->
                login
                    .stub()
                    .fetchResultsV2(
                        new TSFetchResultsReq(login.sessionId(), sql, rows, queryId, true)));
    check(next.getStatus(), sql);
    // A real end has an empty list of blocks. For a query that IoTDB has forgotten, it has none.
    if (!next.isSetQueryResult()) {
      throw new ConnectionException(
          Kind.QUERY_FAILED,
          "IoTDB at %s dropped a query before its end. Run it again. The query: %s"
              .formatted(address, shorten(sql)));
    }
    return next;
  }

  /** IoTDB keeps something of each query until this, however it ended. */
  private void release(long queryId) {
    try {
      call(
          login ->
              login
                  .stub()
                  .closeOperation(
                      new TSCloseOperationReq(login.sessionId())
                          .setStatementId(login.statementId())
                          .setQueryId(queryId)));
    } catch (ConnectionException e) {
      // The query went with the session, and the next call reports that.
    }
  }

  private void check(TSStatus status, String sql) {
    if (status.getCode() == SUCCESS) {
      return;
    }
    String answer = status.getCode() + ": " + status.getMessage();
    throw switch (status.getCode()) {
      case NO_PERMISSION ->
          ConnectionException.refused(
              Setting.USER,
              "IoTDB refuses %s to the user %s, with %s"
                  .formatted(shorten(sql), settings.user(), answer),
              "Grant the user that privilege");
      case NOT_LOGGED_IN ->
          new ConnectionException(
              Kind.UNREACHABLE, "IoTDB at %s has ended the session: %s".formatted(address, answer));
      default ->
          new ConnectionException(
              Kind.QUERY_FAILED,
              "IoTDB at %s answered %s. The query: %s".formatted(address, answer, shorten(sql)));
    };
  }

  private <T> T call(Call<T> call) {
    Login current = logIn();
    try {
      return call.on(current);
    } catch (TException e) {
      close(); // A late answer would be taken for that of the next call.
      throw new ConnectionException(
          Kind.UNREACHABLE, "Lost the connection to IoTDB at %s: %s".formatted(address, why(e)), e);
    }
  }

  private Login logIn() {
    if (login != null) {
      return login;
    }
    try {
      login = connect();
      return login;
    } catch (IOException | TException e) {
      String hint =
          socket.isConnected()
              ? ". Check that this is a DataNode's dn_rpc_port, and that its enable_thrift_ssl is "
                  + (settings.trustStore() != null)
              : "";
      throw new ConnectionException(
          Kind.UNREACHABLE, "Cannot reach IoTDB at %s: %s%s".formatted(address, why(e), hint), e);
    } finally {
      if (login == null) {
        close();
      }
    }
  }

  private Login connect() throws IOException, TException {
    int millis = Math.toIntExact(settings.timeout().toMillis());
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(Math.min(millis, LOGIN_MILLIS));
    socket.connect(new InetSocketAddress(address.host(), address.port()), socket.getSoTimeout());
    Socket channel =
        settings.trustStore() == null ? socket : Tls.secure(socket, address, settings.trustStore());
    TConfiguration limits = TConfiguration.custom().setMaxMessageSize(MAX_FRAME).build();
    IClientRPCService.Client stub =
        new IClientRPCService.Client(
            new TBinaryProtocol(
                new TFramedTransport(
                    new TIOStreamTransport(
                        limits, channel.getInputStream(), channel.getOutputStream()),
                    MAX_LOGIN_FRAME)));
    TSOpenSessionResp opened =
        stub.openSession(
            new TSOpenSessionReq(
                    TSProtocolVersion.IOTDB_SERVICE_PROTOCOL_V3, "UTC", settings.user())
                .setPassword(settings.password())
                .setConfiguration(
                    Map.of(
                        "version",
                        "V_1_0",
                        "sql_dialect",
                        dialect.name().toLowerCase(Locale.ROOT))));
    checkLogin(opened.getStatus());
    limits.setMaxFrameSize(MAX_FRAME);
    channel.setSoTimeout(millis);
    return new Login(stub, opened.getSessionId(), stub.requestStatementId(opened.getSessionId()));
  }

  /** A node that cannot reach its ConfigNode also refuses a login, but that can pass. */
  private void checkLogin(TSStatus status) {
    int code = status.getCode();
    if (List.of(WRONG_PASSWORD, NO_SUCH_USER, EXPIRED_PASSWORD, LOCKED_OUT).contains(code)) {
      throw ConnectionException.refused(
          Setting.PASSWORD,
          "IoTDB at %s refuses the user %s, with %d: %s"
              .formatted(address, settings.user(), code, status.getMessage()),
          "Check iotdb.user and iotdb.password"
              + (code == LOCKED_OUT ? ", and wait for IoTDB's password_lock_time_minutes" : ""));
    }
    if (code != SUCCESS) {
      throw new ConnectionException(
          Kind.UNREACHABLE,
          "IoTDB at %s takes no login now. It says %d: %s"
              .formatted(address, code, status.getMessage()));
    }
  }

  private static String why(Exception failure) {
    Throwable cause = failure instanceof TException ? failure.getCause() : null;
    Throwable told = cause == null ? failure : cause;
    if (told instanceof UnknownHostException) {
      return "the host name is unknown";
    }
    return Objects.requireNonNullElse(told.getMessage(), told.getClass().getSimpleName())
        .replaceFirst("[.!]$", "");
  }

  private static String shorten(String sql) {
    return sql.length() <= 200 ? sql : sql.substring(0, 200) + "...";
  }
}
