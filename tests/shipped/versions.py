"""The versions of GLSL in the test, with what the specifications and docs/manifest.md say of each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Version:
    name: str
    units: int  # texture units that the tool may hand out: those guaranteed, and at least the 16 of the project's limit
    free_names: str  # a shader of this version may have variables of these names, and one of another version may not
    free_functions: str  # the same for functions, which another version has built in

    @property
    def number(self):
        return int(self.name[:3])

    @property
    def is_es(self):
        return self.number in (100, 300, 310)

    @property
    def is_legacy(self):
        return self.number <= 120

    def at_least(self, desktop, es=None):
        """Without `es`, no ES version is enough."""
        return es is not None and self.number >= es if self.is_es else self.number >= desktop


# Left out: `layout`, since the tool then gives no locations; and what glslang refuses although the version allows it,
# which is `filter`, `active` and `common`, and from 140 on `shared`.
SINCE_ES_310 = "buffer precise"
SINCE_ES_300 = f"sample patch resource readonly coherent {SINCE_ES_310}"
SINCE_130 = f"texture textureLod smooth shared uint {SINCE_ES_300}"
NEWER_FUNCTIONS = "fma ldexp bitCount"
VERSIONS = {
    version.name: version
    for version in (
        Version("100", 16, f"centroid mat2x3 {SINCE_130}", f"transpose inverse round trunc {NEWER_FUNCTIONS}"),
        Version("120", 16, f"flat superp {SINCE_130}", f"inverse round trunc {NEWER_FUNCTIONS}"),
        Version("300 es", 32, SINCE_ES_310, NEWER_FUNCTIONS),
        Version("310 es", 48, "", ""),
        Version("330 core", 48, SINCE_ES_300, NEWER_FUNCTIONS),
        Version("410", 80, "resource readonly coherent buffer", ""),
        Version("430", 96, "", ""),
        Version("450 core", 80, "", ""),
    )
}
