"""The array type of the packages that know no robot."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
