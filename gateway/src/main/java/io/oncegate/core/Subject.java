package io.oncegate.core;

import java.util.List;

/** What a record is about: its id, and the names by which an operator knows it. */
public record Subject(RecordId id, String upstream, List<String> scope, String key) {}
