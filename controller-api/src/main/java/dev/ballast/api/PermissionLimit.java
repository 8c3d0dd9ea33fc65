package dev.ballast.api;

import java.util.List;

/**
 * What {@link Controller.Builder#mayOnly} narrowed a permission to.
 *
 * @param namespace the only namespace; empty for any
 * @param names the only objects; empty for any
 */
public record PermissionLimit(String namespace, List<String> names) {}
