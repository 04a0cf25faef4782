/* pose PROGRAM VERSION has Wine pose as that Windows for programs of that name. */
#include <stdio.h>
#include <windows.h>

int main(int argc, char **argv)
{
    char key[256];
    if (argc != 3)
        return 2;
    snprintf(key, sizeof key, "Software\\Wine\\AppDefaults\\%s", argv[1]);
    return RegSetKeyValueA(HKEY_CURRENT_USER, key, "Version", REG_SZ, argv[2], lstrlenA(argv[2]) + 1);
}
