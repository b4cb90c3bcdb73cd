package io.millrace.source.split;

import java.io.Serializable;

/**
 * Tells a table's storage from its successor after a TRUNCATE or an EXCHANGE that came without
 * text. Visible DDL and a failover change it too, so a new one matters only after such an event.
 *
 * @param doubted whether an event without text has passed since it was read
 */
public record StorageId(String value, boolean doubted) implements Serializable {}
