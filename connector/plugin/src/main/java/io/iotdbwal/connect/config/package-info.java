/** The connector's settings. */
@NullMarked
package io.iotdbwal.connect.config;

import org.jspecify.annotations.NullMarked;
