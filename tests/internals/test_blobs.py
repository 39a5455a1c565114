"""`find_blobs` against a plain reading of its definition, on random pictures."""

import math
import random

import numpy as np
import pytest

from kinebench.camera.picture.colours import Format, lab_table, packed
from kinebench.camera.picture.image import Image
from kinebench.camera.picture.palette import Surface, purpose_of

HALVED_PRODUCT = [[1, 0.5], [0.5, 1]]  # as OpenMV has the moments for roundness


def regions(grid, thresholds, invert, roi, x_stride, y_stride):
    """Each region's threshold and pixels. Strides thin only the seeds."""
    left, top, width, height = roi
    free = {(x, y) for x in range(left, left + width) for y in range(top, top + height)}
    for number, bounds in enumerate(thresholds):
        passing = {(x, y) for x, y in free if (min(bounds) <= grid[y][x] <= max(bounds)) != invert}
        for y in range(top, top + height, y_stride):
            for x in range(left + y % x_stride, left + width, x_stride):
                region = [(x, y)] if (x, y) in passing else []
                passing -= set(region)
                for u, v in region:
                    near = passing & {(u + 1, v), (u - 1, v), (u, v + 1), (u, v - 1)}
                    passing -= near
                    region += near
                free -= set(region)
                if region:
                    yield number, region


def box_of(pixels):
    xs, ys = zip(*pixels, strict=True)
    return min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1


def touch(one, other, margin):
    (x, y, w, h), (u, v, p, q) = box_of(one), box_of(other)
    return x - margin < u + p and u - margin < x + w and y - margin < v + q and v - margin < y + h


def plain_blobs(grid, thresholds, invert, roi, x_stride, y_stride, area, pixels, merge, margin):
    """Each blob's code, count and pixels. The order of merging does not change the result."""
    found = regions(grid, thresholds, invert, roi, x_stride, y_stride)
    blobs = [
        (1 << number, 1, each)
        for number, each in found
        if len(each) >= pixels and math.prod(box_of(each)[2:]) >= area
    ]
    while merge:
        pairs = ((i, j) for j in range(len(blobs)) for i in range(j))
        if not (pair := next((x for x in pairs if touch(*(blobs[i][2] for i in x), margin)), None)):
            break
        one, other = blobs[pair[0]], blobs.pop(pair[1])
        blobs[pair[0]] = (one[0] | other[0], one[1] + other[1], one[2] + other[2])
    return blobs


def picture(grid):
    image = Image(len(grid[0]), len(grid), Format.GRAYSCALE)
    for y, row in enumerate(grid):
        for x, value in enumerate(row):
            image.set_pixel(x, y, value)
    return image


def test_blobs_are_those_of_the_definition():
    seen = merges = 0
    for seed in range(300):
        draw = random.Random(seed).randint
        width, height, grain = draw(4, 24), draw(4, 24), draw(1, 4)
        coarse = [[draw(0, 4) for _ in range(width)] for _ in range(height)]
        grid = [
            [coarse[y // grain][x // grain] if draw(0, 7) else draw(0, 4) for x in range(width)]
            for y in range(height)
        ]
        left, top = draw(0, width // 3), draw(0, height // 3)
        roi = (left, top, draw(width // 2, width - left), draw(height // 2, height - top))
        thresholds = [(draw(0, 4), draw(0, 4)) for _ in range(draw(1, 3))]
        options = (draw(0, 4) == 0, roi, draw(1, 4), draw(1, 3), draw(0, 8), draw(0, 6))
        options += (draw(0, 1), draw(0, 2))
        found = picture(grid).find_blobs(thresholds, *options)
        expected = plain_blobs(grid, thresholds, *options)
        assert [(x.code(), x.count(), x.pixels(), x.rect()) for x in found] == [
            (code, count, len(pixels), box_of(pixels)) for code, count, pixels in expected
        ], seed
        for blob, (_, count, pixels) in zip(found, expected, strict=True):
            centroid = np.mean(pixels, axis=0)
            assert (blob.cxf(), blob.cyf()) == pytest.approx(centroid, abs=1e-4)
            if count == 1:
                assert (blob[5], blob[6]) == tuple(np.rint(centroid))
                offsets = np.array(pixels) - np.rint(centroid)
                least, most = np.linalg.eigvalsh(offsets.T @ offsets * HALVED_PRODUCT)
                assert blob.roundness() == pytest.approx(least / most if most else 0, abs=1e-6)
            seen, merges = seen + 1, merges + (count > 1)
    assert seen > 500
    assert merges > 50


def test_defaults_and_a_blobs_measures():
    image = Image(40, 30, Format.GRAYSCALE)
    image.draw_rectangle(4, 5, 3, 3, 200, fill=True)  # under the default of 10 pixels
    image.draw_rectangle((10, 12, 20, 4), 200, fill=True)
    image.draw_line(2, 15, 2, 28, 200)
    bar, post = image.find_blobs([(255, 100)], pixel_threshold=1000)  # misspelt, so passed over
    assert [bar[i] for i in range(7)] == [10, 12, 20, 4, 80, 20, 14]
    # OpenMV counts the top edge again when its fill comes back to that row.
    assert (bar.area(), bar.density(), bar.perimeter()) == (80, 1, 2 * 4 + 3 * 18)
    assert bar.corners() == ((10, 12), (19, 12), (29, 12), (19, 15))
    assert (post.rect(), post.roundness()) == ((2, 15, 1, 14), 0)
    assert (
        image.find_blobs([(100, 255)], threshold_cb=lambda x: x.w() == 1)[0].rect() == post.rect()
    )
    assert len(image.find_blobs([(100, 255)], merge=True, margin=9)) == 1
    assert len(image.find_blobs([(100, 255)], merge=True, margin=9, merge_cb=lambda *_: 0)) == 2
    with pytest.raises(OSError, match="ROI does not overlap"):
        image.find_blobs([(100, 255)], roi=(40, 0, 5, 5))


@pytest.mark.parametrize(
    ("rgb", "lab"),
    [((255, 0, 0), (53, 80, 67)), ((0, 255, 0), (88, -86, 83)), ((0, 0, 255), (32, 79, -108))],
)
def test_primaries_have_their_published_lab(rgb, lab):
    """A pixel's last bit of blue is averaged out, which costs up to two units."""
    assert lab_table()[:, packed(*rgb) >> 1] == pytest.approx(lab, abs=2)


@pytest.mark.parametrize(
    ("box", "purpose"),
    [
        ((30, 100, 15, 127, 15, 127), Surface.BALL),
        ((35, 65, 40, 127, -128, 127), Surface.BALL),
        ((75, 100, -50, 127, 20, 60), Surface.YELLOW_GOAL),  # its middle is orange, but no pixel
        ((3, 20, -19, 5, -25, 2), Surface.BLUE_GOAL),
        ((50, 75, -25, 2, -10, 30), Surface.CARPET),
        ((0, 35, -40, 40, -20, 10), Surface.WALL),
        ((70, 95, -30, 10, -10, 20), Surface.LINE),
    ],
)
def test_a_threshold_tells_what_it_is_for(box, purpose):
    assert purpose_of(box) == purpose


def test_drawing_stays_inside_the_picture():
    image, far = Image(20, 10, Format.GRAYSCALE), 10**30
    image.draw_line(-far, 4, far, 4, 1).draw_circle(far, -far, 3, 1).draw_cross(-50, -50, 1)
    image.draw_rectangle(-5, -5, 7, 7, 2, fill=True).draw_circle(19, 9, 1, 3, fill=True)
    found = image.find_blobs([(1, 1), (2, 2), (3, 3)], False, None, 1, 1, 0, 0)
    assert [x.rect() for x in found] == [(0, 4, 20, 1), (0, 0, 2, 2), (18, 8, 2, 2)]


def test_a_keypoint_is_a_circle_with_a_line_at_its_angle():
    image = Image(40, 40, Format.GRAYSCALE).draw_keypoints([(20, 20, 90)], color=1, size=10)
    [blob] = image.find_blobs([(1, 1)], False, None, 1, 1, 0, 0)
    assert blob.rect() == (16, 16, 9, 15)


def test_mean_is_that_of_each_square():
    grid = np.random.default_rng(0).integers(0, 256, (7, 9))
    image, padded = picture(grid.tolist()).mean(1), np.pad(grid, 1, mode="edge")
    sums = np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).sum(axis=(2, 3))
    found = [[image.get_pixel(x, y) for x in range(9)] for y in range(7)]
    assert found == (sums * (65536 // 9) >> 16).tolist()
