"""OpenCV. It converts no light and does not weigh colour by alpha."""

import cv2
import numpy as np

from ..pictures import Pixels, brightness
from ..race import Contender, Work

NAME = "OpenCV"
# By the size of a sample.
FULL = {1: 255, 2: 65535, 4: 1}
DEPTHS = {1: cv2.CV_8U, 2: cv2.CV_16U, 4: cv2.CV_32F}
cv2.setNumThreads(1)


def oil_painting(radius: int, dynamic_ratio: int) -> Contender:
    def prepare(pixels: Pixels) -> Work | None:
        if pixels.dtype != np.uint8 or pixels.shape[2] == 4:
            return None
        result = np.ones_like(pixels)
        return lambda: cv2.xphoto.oilPainting(pixels, radius, dynamic_ratio, dst=result)

    return Contender(NAME, prepare)


def gaussian_blur(sigma: float) -> Contender:
    def prepare(pixels: Pixels) -> Work:
        result = np.ones_like(pixels)
        return lambda: cv2.GaussianBlur(pixels, (0, 0), sigma, dst=result)

    return Contender(NAME, prepare)


def sobel() -> Contender:
    def prepare(pixels: Pixels) -> Work:
        across, down = (np.ones(pixels.shape, np.float32) for _ in range(2))
        result = np.ones_like(pixels)

        def run() -> None:
            cv2.Sobel(pixels, cv2.CV_32F, 1, 0, dst=across)
            cv2.Sobel(pixels, cv2.CV_32F, 0, 1, dst=down)
            cv2.magnitude(across, down, result if pixels.dtype == np.float32 else across)
            if pixels.dtype == np.uint8:
                cv2.convertScaleAbs(across, dst=result)
            elif pixels.dtype == np.uint16:
                np.copyto(result, across, "unsafe")

        return run

    return Contender(NAME, prepare)


def distance_transform() -> Contender:
    """The precise one. It is given the mask, and does not fit the result to white."""

    def prepare(pixels: Pixels) -> Work:
        keys = brightness(pixels)
        mask = (keys > np.iinfo(keys.dtype).max // 2).astype(np.uint8)
        result = np.ones(mask.shape, np.float32)
        return lambda: cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE, result)

    return Contender(NAME, prepare)


def median_blur(radius: int) -> Contender:
    def prepare(pixels: Pixels) -> Work | None:
        if pixels.dtype != np.uint8 and radius > 2:
            return None
        result = np.ones_like(pixels)
        return lambda: cv2.medianBlur(pixels, 2 * radius + 1, result)

    return Contender(NAME, prepare)


def noise(amount: float) -> Contender:
    def prepare(pixels: Pixels) -> Work:
        white, depth = FULL[pixels.itemsize], DEPTHS[pixels.itemsize]
        grain = np.ones(pixels.shape, np.float32 if pixels.itemsize == 4 else np.int16)
        result, channels = np.ones_like(pixels), pixels.shape[2]

        def run() -> None:
            cv2.randn(grain, (0,) * channels, (amount * white,) * channels)
            cv2.add(pixels, grain, result, dtype=depth)

        return run

    return Contender(NAME, prepare)


def statistics() -> Contender:
    """minMaxLoc takes one channel, so it gets all samples as one, which is less than Linseed's."""

    def prepare(pixels: Pixels) -> Work:
        end = 1 if pixels.itemsize == 4 else FULL[pixels.itemsize] + 1

        def run() -> None:
            for channel in range(pixels.shape[2]):
                cv2.calcHist([pixels], [channel], None, [256], [0, end])
            cv2.meanStdDev(pixels)
            cv2.minMaxLoc(pixels.reshape(pixels.shape[0], -1))

        return run

    return Contender(NAME, prepare)
