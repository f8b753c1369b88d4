package io.iotdbwal.verify;

/** Is told what a run is doing, up to some hundred times a second. */
public interface Progress {
  /** The number of rows between two reports. */
  int STEP = 10_000;

  void show(String text);
}
