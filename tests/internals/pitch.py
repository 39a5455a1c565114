"""A world that a test reaches into, to set up a state that no scenario can start from."""

import kinebench
from kinebench.core.jit.structs import allocate
from kinebench.core.worker.row_buffer import RowBuffer, TraceSink
from kinebench.soccer.world.rules import EVENT_KINDS
from kinebench.soccer.world.trace import columns
from kinebench.soccer.world.world import DRAIN, World, compiled_advance


class Pitch:
    """A world with any number of robots, stepped by hand."""

    def __init__(self, common, *robots, seed=0):
        scenario = kinebench.load(set={"duration": "10 min", **common})
        own = [kinebench.load(scenario, set=each).robot for each in robots]
        self.world = World(scenario, seed, own)
        self.log = TraceSink(allocate(RowBuffer), scenario.rows, EVENT_KINDS)
        prefixes = [f"robot{n + 1}_" for n in range(len(own))] if len(own) > 1 else [""]
        self.log.add_columns(columns(self.world.robots, prefixes))
        compiled_advance()(self.world.memory, self.log.buffer)

    def run(self, seconds, *commands):
        for i, each in enumerate(commands):
            self.world.data.state.robots[i].commands[: len(each)] = each
        for _ in range(round(seconds / self.world.scenario.control_step)):
            if compiled_advance()(self.world.memory, self.log.buffer) == DRAIN:
                self.log.drain()
        self.log.drain()
        return self.log.trace
