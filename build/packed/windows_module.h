/* Comes before each module that is cross-built for Windows.
 *
 * Modules link straight to the system's C library. MinGW's layer over it would take two minutes
 * to build, and this is all that they need of it.
 */
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#include <windows.h>
#undef near
#undef far

#include <math.h>
#include <stdio.h>
#define snprintf PyOS_snprintf
#define vsnprintf PyOS_vsnprintf
#undef isfinite
#undef isinf
#undef isnan
#undef signbit
#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define signbit __builtin_signbit

BOOL WINAPI DllMainCRTStartup(HINSTANCE module, DWORD reason, LPVOID reserved) { return TRUE; }

/* Windows grows a stack a page at a time, so a frame of RAX bytes is first touched in order. */
__asm__(".text\n.globl ___chkstk_ms\n___chkstk_ms:\n"
        "    push %rcx\n"
        "    xor %ecx, %ecx\n"
        "1:  sub $4096, %rcx\n"
        "    testb $0, 16(%rsp, %rcx)\n"
        "    push %rax\n"
        "    add %rcx, %rax\n"
        "    pop %rax\n"
        "    jg 1b\n"
        "    pop %rcx\n"
        "    ret\n");
