// Both sets of weights sum to 1, so grey keeps its value.
#pragma once

// Of linear light with sRGB's primaries (Rec. 709).
float luminance(vec3 linear_color) { return dot(linear_color, vec3(0.2126, 0.7152, 0.0722)); }

// Of gamma-encoded colour (Rec. 601).
float luma(vec3 encoded_color) { return dot(encoded_color, vec3(0.299, 0.587, 0.114)); }
