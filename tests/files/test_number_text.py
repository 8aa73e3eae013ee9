"""Numbers that are formatted in bulk, against Python's formatting and another program's OBJ reader."""

import io
from decimal import Decimal

import numpy as np
import pytest
import trimesh

from linkwright.files.meshes.number_text import decimal_columns, lines, whole_column
from linkwright.files.meshes.obj import encode_obj
from linkwright.geometry.mesh import Mesh

EDGES = [0, *(10**power + step for power in range(18) for step in (-1, 0, 1)), 100_000_020_003]


def test_whole_numbers():
    values = np.array(EDGES * 400)  # more than one run
    text = b"".join(lines(len(values), [b"n ", whole_column(values), b"\n"]))
    assert text.decode() == "".join(f"n {value}\n" for value in values)


@pytest.mark.parametrize("decimals", [1, 4, 6, 9, 18])
def test_decimals(decimals):
    units = [*EDGES, *(-value for value in EDGES)]
    text = b"".join(lines(len(units), [*decimal_columns(np.array(units), decimals), b" "]))
    assert text.decode().split() == [f"{Decimal(value).scaleb(-decimals):.{decimals}f}" for value in units]


@pytest.mark.parametrize("radius", [1e-6, 0.1, 1, 5000])
def test_an_obj_keeps_nine_digits_at_any_size(radius):
    ball = trimesh.creation.icosphere(5, radius=radius)
    content = encode_obj(Mesh(np.array(ball.vertices), np.array(ball.faces)))
    read = trimesh.load(io.BytesIO(content), "obj", process=False)
    assert np.abs(read.triangles - ball.triangles).max() <= 5e-9 * radius
    assert np.abs(read.vertex_normals - read.vertices / radius).max() < 0.01
