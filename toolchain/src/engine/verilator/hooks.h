// Edited Verilog may print or stop. Standard output and the exit status stay the command's.
#define VL_PRINTF(...) fprintf(stderr, __VA_ARGS__)
#define VL_USER_FINISH
#define VL_USER_FATAL
