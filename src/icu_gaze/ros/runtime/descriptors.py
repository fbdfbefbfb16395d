"""Parameter declarations in ROS's terms."""

from array import array
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.parameter import Parameter

from icu_gaze.config.params import Declaration, Value


def describe(declaration: Declaration) -> ParameterDescriptor:
    descriptor = ParameterDescriptor(
        description=declaration.description,
        additional_constraints=declaration.accepts(),
        read_only=declaration.read_only,
    )
    match declaration.default, declaration.range:
        case int(), (low, high):
            descriptor.integer_range = [IntegerRange(from_value=int(low), to_value=int(high))]
        case float(), (low, high):
            bounds = FloatingPointRange(from_value=float(low), to_value=float(high))
            descriptor.floating_point_range = [bounds]
    return descriptor


def to_parameter(name: str, value: Value) -> Parameter:
    if isinstance(value, tuple):  # rclpy would take an empty list for bytes
        return Parameter(name, Parameter.Type.DOUBLE_ARRAY, list(value))
    return Parameter(name, value=value)


def plain(value: Any) -> Any:
    """A parameter's value as YAML would give it."""
    if value is None:  # what ROS makes of an empty list
        return []
    return list(value) if isinstance(value, array | tuple) else value
