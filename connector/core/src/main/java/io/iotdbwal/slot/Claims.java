package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which instance has last taken each role in a slot, such as the connector's or one task's. */
public final class Claims {
  private static final Logger LOG = LoggerFactory.getLogger(Claims.class);
  static final String SUFFIX = ".claim";

  private final Disk disk;
  private final Path root;

  /** An instance's hold on a role. */
  public interface Claim {
    /** False once a successor has started on any worker, or the slot was deleted. */
    boolean isHeld() throws IOException;
  }

  /** {@code root} is the first of the slot's folders. */
  public Claims(Disk disk, Path root) {
    this.disk = disk;
    this.root = root;
  }

  /** Says that a new instance has taken a role. Where nothing can be written, it has no token. */
  public Claim take(String role) {
    String token = UUID.randomUUID().toString();
    try {
      SlotMetadata.write(disk, file(role), Map.of("token", token));
    } catch (IOException e) {
      LOG.warn("Cannot write {}: {}", Text.quote(file(role)), Text.quote(Text.describe(e)));
      release(role);
      return () -> !isTaken(role) && disk.stat(root) != null;
    }
    return () -> {
      Properties found = SlotMetadata.read(disk, file(role));
      return found != null && token.equals(found.getProperty("token"));
    };
  }

  public boolean isTaken(String role) throws IOException {
    return disk.stat(file(role)) != null;
  }

  /** Whether a connector or task instance has started on this slot. */
  public boolean isAnyTaken() throws IOException {
    return !taken().isEmpty();
  }

  /** The roles that some instance has. */
  public List<String> taken() throws IOException {
    return SlotMetadata.list(disk, root).stream()
        .filter(name -> name.endsWith(SUFFIX))
        .map(name -> name.substring(0, name.length() - SUFFIX.length()))
        .toList();
  }

  /** Ends the claim on a role, whoever has it. */
  public void release(String role) {
    try {
      disk.delete(file(role));
    } catch (IOException e) {
      LOG.warn("Cannot delete {}: {}", Text.quote(file(role)), Text.quote(Text.describe(e)));
    }
  }

  /** Ends the claims on every role but these, since no successor will come for them. */
  public void releaseAllBut(Set<String> roles) throws IOException {
    taken().stream().filter(role -> !roles.contains(role)).forEach(this::release);
  }

  private Path file(String role) {
    return root.resolve(role + SUFFIX);
  }
}
