"""Recording a run's traffic as a HAR file, and replaying one in the place of the network."""

from otto_dsl.browser.har_recording import Recorder
from otto_dsl.browser.har_replay import Replayer

__all__ = ["Recorder", "Replayer"]
