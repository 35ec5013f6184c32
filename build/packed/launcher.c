/* A bundle's executable. It runs app/_bundle/start.py on the Python in runtime/, in this process.
 *
 * On a Mac, LIBRARY is Python's own program, which takes this process over.
 * The build defines LIBRARY and STDLIB as those files' paths from the executable's folder.
 */
#define START "app/_bundle/start.py"
#define MISSING " is missing; unpack the whole archive, and keep its files together"
#define FAULT_STATUS 2

#ifdef _WIN32
#include <windows.h>
#include <shellapi.h>
#define WIDE_(text) L##text
#define WIDE(text) WIDE_(text)
#define LONGEST 32768

static wchar_t executable[LONGEST], path[LONGEST + 64], start[LONGEST + 64];
static int folder_length;

static wchar_t *beside(wchar_t *out, const wchar_t *name) {
    lstrcpynW(out, executable, folder_length + 1);
    lstrcatW(out, name);
    for (wchar_t *at = out; *at; at++)
        if (*at == L'/') *at = L'\\';
    return out;
}

static HANDLE open_log(const wchar_t *name) {
    return CreateFileW(name, FILE_APPEND_DATA, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                       OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
}

static void fail(const char *message) {
    DWORD written;
    HANDLE log = open_log(beside(path, L"startup.log"));
    if (log == INVALID_HANDLE_VALUE && GetTempPathW(LONGEST, path))
        log = open_log(lstrcatW(path, L"entrant-startup.log"));
    WriteFile(log, message, lstrlenA(message), &written, NULL);
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), message, lstrlenA(message), &written, NULL);
    ExitProcess(FAULT_STATUS);
}

#define REQUIRE(name) \
    if (GetFileAttributesW(beside(path, WIDE(name))) == INVALID_FILE_ATTRIBUTES) \
        fail(name MISSING "\r\n")

/* The linker enters by this name. With no C library, it starts anywhere and can say what is amiss. */
void wWinMainCRTStartup(void) {
    folder_length = GetModuleFileNameW(NULL, executable, LONGEST);
    while (folder_length && executable[folder_length - 1] != L'\\') folder_length--;
    REQUIRE(START);
    REQUIRE(STDLIB);
    REQUIRE(LIBRARY);
    SetErrorMode(SEM_FAILCRITICALERRORS);
    HMODULE python = LoadLibraryExW(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    FARPROC run = python ? GetProcAddress(python, "Py_Main") : NULL;
    if (!run)
        fail(LIBRARY " does not load: it or a DLL beside it is missing or damaged, "
                     "or this is older than Windows 10\r\n");

    int count;
    wchar_t **given = CommandLineToArgvW(GetCommandLineW(), &count);
    wchar_t *ours[] = {executable, L"-I", L"-S", L"-X", L"utf8", beside(start, WIDE(START))};
    int total = ARRAYSIZE(ours);
    wchar_t **all = LocalAlloc(LPTR, (total + count) * sizeof *all);
    for (int i = 0; i < total; i++) all[i] = ours[i];
    for (int i = 1; i < count; i++) all[total++] = given[i];
    ExitProcess(((int (*)(int, wchar_t **))run)(total, all));
}

#else
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

static char folder[PATH_MAX];

static char *beside(const char *name) {
    char *path = malloc(strlen(folder) + strlen(name) + 2);
    sprintf(path, "%s/%s", folder, name);
    return path;
}

static void fail(const char *what, const char *why) {
    FILE *log = fopen(beside("startup.log"), "a");
    if (log) fprintf(log, "%s%s\n", what, why);
    fprintf(stderr, "%s%s\n", what, why);
    exit(FAULT_STATUS);
}

#ifdef __APPLE__
#define PYTHON LIBRARY

static int find_self(const char *called) {
    char path[PATH_MAX];
    uint32_t size = sizeof path;
    return realpath(_NSGetExecutablePath(path, &size) ? called : path, folder) != NULL;
}

static int run_python(int count, char **words) {
    execv(words[0], words);
    fail(LIBRARY " does not start; see README.txt: ", strerror(errno));
    return FAULT_STATUS;
}
#else
#define PYTHON "runtime/python"

static int find_self(const char *called) {
    return realpath("/proc/self/exe", folder) || realpath(called, folder);
}

static int run_python(int count, char **words) {
    void *python = dlopen(beside(LIBRARY), RTLD_NOW | RTLD_GLOBAL);
    void *run = python ? dlsym(python, "Py_BytesMain") : NULL;
    if (!run) fail(LIBRARY " does not load: ", dlerror());
    return ((int (*)(int, char **))run)(count, words);
}
#endif

int main(int count, char **given) {
    static char own_name[PATH_MAX + 16] = "launcher=";
    if (!find_self(given[0])) {
        perror("cannot find the program's own folder");
        return FAULT_STATUS;
    }
    char *slash = strrchr(folder, '/');
    strcat(own_name, slash + 1);
    *slash = '\0';
    const char *needed[] = {START, STDLIB, LIBRARY};
    for (size_t i = 0; i < sizeof needed / sizeof *needed; i++)
        if (access(beside(needed[i]), R_OK)) fail(needed[i], MISSING);

    /* Python looks for its library upwards from the place that the first argument names. */
    char *ours[] = {beside(PYTHON), "-I", "-S", "-X", "utf8", "-X", own_name, beside(START)};
    int total = sizeof ours / sizeof *ours;
    char **all = calloc(total + count + 1, sizeof *all);
    memcpy(all, ours, sizeof ours);
    for (int i = 1; i < count; i++) all[total++] = given[i];
    return run_python(total, all);
}
#endif
