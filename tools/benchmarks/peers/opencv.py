"""OpenCV. It converts no light and does not weigh colour by alpha."""

import cv2
import numpy as np

from ..pictures import Pixels, brightness
from ..race import Contender, Work

NAME = "OpenCV"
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
