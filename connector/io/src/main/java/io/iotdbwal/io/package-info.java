/** The seams through which files and time enter, so that tests can inject faults. */
@NullMarked
package io.iotdbwal.io;

import org.jspecify.annotations.NullMarked;
