/* Stands in for git.exe under Wine, and runs the git of the machine that Wine runs on. */
#include <windows.h>

typedef LONG(WINAPI *Spawn)(char **arguments, int waits);

int main(int count, char **arguments) {
  (void)count;
  Spawn spawn = (Spawn)(void *)GetProcAddress(GetModuleHandleA("ntdll.dll"), "__wine_unix_spawnvp");
  arguments[0] = "git";
  return spawn(arguments, 1);
}
