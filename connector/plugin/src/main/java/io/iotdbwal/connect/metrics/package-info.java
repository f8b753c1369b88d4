/** The JMX gauges. Attribute names are public: the exporter's rules depend on them. */
@NullMarked
package io.iotdbwal.connect.metrics;

import org.jspecify.annotations.NullMarked;
