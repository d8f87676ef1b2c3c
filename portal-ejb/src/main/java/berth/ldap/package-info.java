/** Reads LDAP servers and LDIF files in GLUE 2.0, GLUE 1.3 or the NorduGrid schema into a catalogue, and holds the embedded directory. An adapter. */
@NullMarked
package berth.ldap;

import org.jspecify.annotations.NullMarked;
