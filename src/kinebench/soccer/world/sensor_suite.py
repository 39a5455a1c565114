"""All of one robot's sensors as one record, and the kernels that run each of them in turn."""

from typing import Any

from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Struct
from kinebench.soccer.sensors.sensor import Sensor, SensorRun
from kinebench.soccer.spec.robot import Robot
from kinebench.soccer.world.readings import SENSORS, records_of, sensors_of, struct_of

Units: Any = struct_of("Units", {name: records_of(each)[0] for name, each in SENSORS.items()})
Installed: Any = struct_of("Installed", dict.fromkeys(SENSORS, bool))


class Sensors(Struct):
    period: int  # physics steps between two readings
    due_step: int
    was_placed: bool
    installed: Installed
    units: Units


def install_sensors(sensors: Sensors, robot: Robot, run: SensorRun) -> None:
    sensors.period, sensors.was_placed = run.period, True
    chassis = robot.chassis
    for name, sensor in sensors_of(robot).items():
        setattr(sensors.installed, name, True)
        sensor.install(getattr(sensors.units, name), chassis, run)


def _calling_each(method: str) -> Any:
    """Numba cannot loop over functions of different types, so the loop is written out."""
    kernels = {name: getattr(sensor, method) for name, sensor in SENSORS.items()}
    calls = (
        f"if sensors.installed.{name}: {name}(sensors.units.{name}, readings, world, robot)"
        for name in SENSORS
        if kernels[name] is not getattr(Sensor, method)
    )
    names = {"__name__": __name__, **kernels}
    exec("\n    ".join([f"def {method}_sensors(sensors, readings, world, robot):", *calls]), names)
    return kernel(names[f"{method}_sensors"])


sample_sensors, read_sensors = _calling_each("sample"), _calling_each("read")
