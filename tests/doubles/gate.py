import threading

from tests.doubles.portal import wait_until


class Gate:
    """Holds back one of the web's pages until it is opened, so that a test can strike in the middle of a run."""

    def __init__(self, web, path="/station"):
        self.web, self.path, self.opened, self.visits = web, path, threading.Event(), 0
        web.add(path, self.respond)

    def respond(self, request):
        self.visits += 1
        self.opened.wait(60)
        return self.web.page(self.path)

    def wait_for_visit(self, number, seconds=30):
        wait_until(lambda: self.visits >= number, seconds, lambda: f"The page has had {self.visits} visits.")

    def open(self):
        self.opened.set()
