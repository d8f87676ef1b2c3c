"""Serves the files in the working directory as JSON over HTTPS on loopback. Usage: issuer.py PORT CERTIFICATE KEY"""
import ssl
import sys
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class Documents(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    extensions_map = {"": "application/json"}

    def translate_path(self, path):
        # ARC puts the whole URL into its request.
        return super().translate_path(urlsplit(path).path)


tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
tls.load_cert_chain(sys.argv[2], sys.argv[3])
server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Documents)
server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
server.serve_forever()
