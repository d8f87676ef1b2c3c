/** Runs jobs through the REST interface of a NorduGrid ARC compute element, with an X.509 proxy or a bearer token. An adapter, which the portal finds as a {@link berth.connector.Connector}. */
@NullMarked
package berth.arc;

import org.jspecify.annotations.NullMarked;
