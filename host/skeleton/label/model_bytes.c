// The file SINEW_MODEL as `sinew_model_bytes` and `sinew_model_size`.
__asm__(
    ".pushsection .rodata\n"
    ".global sinew_model_bytes, sinew_model_size\n"
    ".hidden sinew_model_bytes, sinew_model_size\n"
    ".balign 4\n"
    "sinew_model_size:\n"
    ".long 1f - sinew_model_bytes\n"
    "sinew_model_bytes:\n"
    ".incbin \"" SINEW_MODEL
    "\"\n"
    "1:\n"
    ".popsection\n");
