package dev.ballast.api;

import dev.ballast.api.object.Kind;

/**
 * What {@link Controller.Builder#watches(Kind, KeyMapper)} declared. The runtime reads this.
 *
 * @param kind the watched kind
 * @param mapper names the keys that its changes concern
 * @param <W> the form in which its objects are held
 */
public record MappedKind<W>(Kind<W> kind, KeyMapper<W> mapper) {}
