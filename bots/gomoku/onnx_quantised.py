"""Spells out onnxruntime's operators on quantised numbers, such as ``QLinearConv``.

Each stands for a usual operator between ``DequantizeLinear`` and ``QuantizeLinear``.
"""

from collections.abc import Iterable, Iterator

import onnx

# The usual operator, and how many of the first operands come with a scale and a zero.
_USUAL = {
    "QGemm": ("Gemm", 2),
    **{f"QLinear{name}": (name, 2) for name in ("Add", "Conv", "MatMul", "Mul")},
    **{f"QLinear{name}": (name, 1) for name in ("AveragePool", "GlobalAveragePool")},
    **{f"QLinear{name}": (name, 1) for name in ("LeakyRelu", "Sigmoid", "Softmax")},
    "QLinearConcat": ("Concat", 0),
}


def spelt_out(nodes: Iterable[onnx.NodeProto]) -> Iterator[onnx.NodeProto]:
    for node in nodes:
        yield from _steps(node) if node.op_type in _USUAL else [node]


def _steps(node: onnx.NodeProto) -> list[onnx.NodeProto]:
    steps: list[onnx.NodeProto] = []

    def step(operator: str, *inputs: str, **attributes: int) -> str:
        output = f"{node.output[0]}#{len(steps)}"
        steps.append(onnx.helper.make_node(operator, inputs, [output], node.name))
        steps[-1].attribute.extend(onnx.helper.make_attribute(*each) for each in attributes.items())
        return output

    (operator, count), names = _USUAL[node.op_type], list(node.input)
    triples, rest = (names[: 3 * count], names[3 * count :]) if count else (names[2:], names[:2])
    bias, scale_and_zero = (rest[:1], rest[1:]) if operator == "Gemm" else (rest[2:], rest[:2])
    rows_are_outputs = operator == "Conv" or any(a.name == "transB" and a.i for a in node.attribute)
    operands = [
        step("DequantizeLinear", *triples[at : at + 3], axis=int(not rows_are_outputs))
        for at in range(0, len(triples), 3)
    ]
    for name in filter(None, bias):  # its scale is the product of the others
        whole = step("Cast", name, to=onnx.TensorProto.FLOAT)
        operands.append(step("Mul", whole, step("Mul", triples[1], triples[4])))
    result = step(operator, *operands)
    steps[-1].attribute.extend(node.attribute)
    if any(scale_and_zero):
        step("QuantizeLinear", result, *scale_and_zero)
    steps[-1].output[0] = node.output[0]
    return steps
