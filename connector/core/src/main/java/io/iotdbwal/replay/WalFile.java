package io.iotdbwal.replay;

import io.iotdbwal.node.WalFileName;
import java.nio.file.Path;

/**
 * One file of a region.
 *
 * @param path where to read it
 * @param origin where IoTDB has it, or had it
 */
public record WalFile(WalFileName name, Path path, Path origin) {}
