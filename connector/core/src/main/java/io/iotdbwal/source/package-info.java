/** What a source of changes gives to the connector: changes, gaps and checkpoints. */
@NullMarked
package io.iotdbwal.source;

import org.jspecify.annotations.NullMarked;
