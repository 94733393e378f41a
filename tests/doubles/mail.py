"""An SMTP server on loopback."""

import base64
import threading
from email import message_from_bytes, policy
from socketserver import StreamRequestHandler, ThreadingTCPServer


class Conversation(StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        box = self.server.mailbox
        admitted = box.login is None
        self.say("220 ready")
        while line := self.rfile.readline().decode():
            verb, *words = line.split()
            match verb.upper():
                case "EHLO":
                    self.say("250-hello\r\n250 AUTH PLAIN")
                case "AUTH":
                    admitted = tuple(base64.b64decode(words[1]).decode().split("\0")[1:]) == box.login
                    self.say("235 accepted" if admitted else "535 wrong password")
                case "MAIL":
                    self.say("250 ok" if admitted else "530 sign in first")
                case "DATA":
                    self.say("354 go on")
                    data = b"".join(iter(self.rfile.readline, b".\r\n"))
                    box.messages.append(message_from_bytes(data, policy=policy.default))
                    self.say("250 queued")
                case "QUIT":
                    return self.say("221 bye")
                case _:
                    self.say("250 ok")

    def say(self, line):
        self.wfile.write(f"{line}\r\n".encode())


class Mailbox:
    """`with Mailbox(login=("user", "password")) as box:`, then send to `box.port` and read `box.messages`."""

    def __init__(self, login=None):
        self.login, self.messages = login, []
        self.server = ThreadingTCPServer(("127.0.0.1", 0), Conversation)
        self.server.daemon_threads, self.server.mailbox = True, self
        self.port = self.server.server_address[1]

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.server.shutdown()
        self.server.server_close()
