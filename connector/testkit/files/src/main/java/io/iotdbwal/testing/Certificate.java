package io.iotdbwal.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;

/** A new self-signed certificate: a key store for its server, and a trust store for clients. */
public record Certificate(Path keyStore, Path trustStore) {
  /** Of both stores. */
  public static final String PASSWORD = "Secret_store";

  /** Takes the name as keytool does, such as {@code ip:127.0.0.1} or {@code dns:example.com}. */
  public static Certificate create(Path folder, String name)
      throws IOException, GeneralSecurityException, InterruptedException {
    Path dir = Files.createTempDirectory(folder, "certificate");
    Certificate made = new Certificate(dir.resolve("key.p12"), dir.resolve("trust.p12"));
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-alias",
                "node",
                "-keyalg",
                "EC",
                "-dname",
                "CN=test",
                "-ext",
                "san=" + name,
                "-keystore",
                made.keyStore.toString(),
                "-storepass",
                PASSWORD)
            .redirectErrorStream(true)
            .start();
    byte[] output = keytool.getInputStream().readAllBytes();
    if (keytool.waitFor() != 0) {
      throw new IOException("keytool failed: " + new String(output, UTF_8));
    }
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    trusted.setCertificateEntry("node", made.keys().getCertificate("node"));
    try (OutputStream out = Files.newOutputStream(made.trustStore)) {
      trusted.store(out, PASSWORD.toCharArray());
    }
    return made;
  }

  public KeyStore keys() throws IOException, GeneralSecurityException {
    return KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray());
  }
}
