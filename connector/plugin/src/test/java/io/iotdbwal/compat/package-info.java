/**
 * Holds the connector to what earlier releases published and stored.
 *
 * <p>These classes are also compiled against a release to write its fixtures. So they use only the
 * public contract: the connector and task classes, config keys, Connect's API, MBeans and files.
 */
package io.iotdbwal.compat;
