/** Reads LDAP servers and LDIF files as GLUE 2.0 into a catalogue, and holds the embedded directory. An adapter. */
@NullMarked
package berth.ldap;

import org.jspecify.annotations.NullMarked;
