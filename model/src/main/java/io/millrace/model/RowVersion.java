package io.millrace.model;

import java.math.BigInteger;

/**
 * The 128-bit version of a row. It is the same on replay, and rises with each change to a key.
 *
 * <pre>
 * | generation: 32 | epoch: 16 | transactions in the shard's GTID set: 48 | slot: 32 |
 * </pre>
 *
 * <p>Change n of a table in a transaction has slot 2n+1, and the tombstone of its old place 2n.
 * Epochs start at 1, so every change beats a copied row, which is (generation, 0, 0, 1), and that
 * beats the sweep's tombstone, which is (generation, 0, 0, 0).
 */
public final class RowVersion {
  /** The most changes that one transaction may make to one table. */
  public static final long MAX_CHANGES = 1L << 31;

  private RowVersion() {}

  public static long high(int generation, int epoch, long transaction) {
    return (long) generation << 32 | (long) epoch << 16 | transaction >>> 32;
  }

  public static long lowOfRow(long transaction, long ordinal) {
    return lowOfTombstone(transaction, ordinal) + 1;
  }

  public static long lowOfTombstone(long transaction, long ordinal) {
    return transaction << 32 | ordinal << 1;
  }

  /** The lowest version of a generation, which the sweep gives to its tombstones. */
  public static BigInteger floor(int generation) {
    return BigInteger.valueOf(generation).shiftLeft(96);
  }

  public static BigInteger ofCopiedRow(int generation) {
    return floor(generation).add(BigInteger.ONE);
  }
}
