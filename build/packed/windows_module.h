/* Comes before each module that is cross-built for Windows.
 *
 * Modules link straight to the system's C library. MinGW's layer over it would take two minutes
 * to build, and these two functions are all that they need of it.
 */
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#include <windows.h>
#undef near
#undef far

BOOL WINAPI DllMainCRTStartup(HINSTANCE module, DWORD reason, LPVOID reserved) { return TRUE; }

/* The probe for large stack frames, under the name that the compiler calls. */
__asm__(".globl ___chkstk_ms\n___chkstk_ms: jmp *__imp___chkstk(%rip)");
