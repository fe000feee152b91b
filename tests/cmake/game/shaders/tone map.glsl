#define EXPOSURE 1.25
