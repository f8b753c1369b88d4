package io.iotdbwal.compat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * What a run starts from.
 *
 * @param config the connector's settings, apart from its name and folder
 * @param files the DataNode's folder and the slot, as {@link FileTree} describes them
 * @param offsets the stored offset of each source partition
 */
record Setup(JsonNode config, List<JsonNode> files, JsonNode offsets) {}
