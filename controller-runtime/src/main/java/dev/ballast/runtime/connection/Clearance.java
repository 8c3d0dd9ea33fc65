package dev.ballast.runtime.connection;

/**
 * A tag for a request that may leave only while its sender has the right. Either check refuses by
 * throwing.
 *
 * @param onDeparture asked once the credential and the connection are there, at every attempt
 * @param onTheWire asked before each write to the socket until the request has left. Its refusal
 *     closes the connection, which other requests share
 */
public record Clearance(Runnable onDeparture, Runnable onTheWire) {}
