package dev.ballast.api;

import dev.ballast.api.object.ResourceType;
import java.util.List;

/**
 * What {@link Controller.Builder#rivalWrites} declared. The runtime reads this.
 *
 * @param type the resource
 * @param subresource empty for the object itself
 * @param fieldPath the field that must change; empty for any
 */
public record RivalWrite(ResourceType type, String subresource, List<String> fieldPath) {}
