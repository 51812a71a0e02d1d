// Fills some gaps in Wine's kernel, for tests alone. It takes the place of bcryptprimitives.dll,
// a library of one function that both Claude Code and every Go program load as they start.
#include <windows.h>
#include <winternl.h>

BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }

static BOOL WINAPI read_console_input(HANDLE console, INPUT_RECORD *records, DWORD room, DWORD *count, USHORT flags) {
	enum { leave_records = 1, never_wait = 2 };
	if (!(flags & never_wait)) WaitForSingleObject(console, INFINITE);
	if (!PeekConsoleInputW(console, records, room, count)) return FALSE;
	return (flags & leave_records) || *count == 0 || ReadConsoleInputW(console, records, *count, count);
}

// A pseudoconsole begins with the pipe that carries signals to its host.
static HRESULT WINAPI resize_pseudoconsole(HANDLE *console, COORD size) {
	enum { resize = 8 };
	USHORT signal[] = {resize, size.X, size.Y};
	DWORD written;
	return WriteFile(*console, signal, sizeof signal, &written, NULL) ? S_OK : HRESULT_FROM_WIN32(GetLastError());
}

typedef NTSTATUS NTAPI create_pipe_call(HANDLE *, ULONG, OBJECT_ATTRIBUTES *, IO_STATUS_BLOCK *, ULONG, ULONG, ULONG, ULONG, ULONG, ULONG, ULONG, ULONG, ULONG, void *);
static create_pipe_call *wine_create_pipe;

// go-winio reserves a pipe's name with an instance that can neither read nor write. Windows connects no client
// to that one, but Wine gives it the first. So a client of ours takes it.
static NTSTATUS NTAPI create_pipe(HANDLE *pipe, ULONG access, OBJECT_ATTRIBUTES *name, IO_STATUS_BLOCK *io, ULONG sharing, ULONG disposition,
		ULONG options, ULONG type, ULONG read_mode, ULONG completion, ULONG instances, ULONG in_size, ULONG out_size, void *timeout) {
	NTSTATUS status = wine_create_pipe(pipe, access, name, io, sharing, disposition, options, type, read_mode, completion, instances, in_size, out_size, timeout);
	HANDLE client;
	IO_STATUS_BLOCK opened;
	if (status == 0 && access == SYNCHRONIZE && NtOpenFile(&client, SYNCHRONIZE, name, &opened, 0, 0) == 0) CloseHandle(client);
	return status;
}

static void *function(const char *library, const char *name) { return GetProcAddress(GetModuleHandleA(library), name); }

// copy_system_call keeps a system call within reach once it is redirected. Its few instructions run at any address.
static void *copy_system_call(void *call) {
	enum { size = 32 };
	return memcpy(VirtualAlloc(NULL, size, MEM_COMMIT, PAGE_EXECUTE_READWRITE), call, size);
}

// redirect overwrites the start of a function with a jump to ours.
static void redirect(void *theirs, void *ours) {
	struct __attribute__((packed)) { BYTE load_rax[2]; void *target; BYTE jump_rax[2]; } jump = {{0x48, 0xb8}, ours, {0xff, 0xe0}};
	DWORD protection;
	VirtualProtect(theirs, sizeof jump, PAGE_EXECUTE_READWRITE, &protection);
	memcpy(theirs, &jump, sizeof jump);
	VirtualProtect(theirs, sizeof jump, protection, &protection);
}

// On Windows, a program that starts on a pseudoconsole with empty standard handles gets the console's.
static void fill_handle(DWORD which, const char *device) {
	if (GetStdHandle(which)) return;
	SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
	HANDLE opened = CreateFileA(device, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited, OPEN_EXISTING, 0, NULL);
	if (opened != INVALID_HANDLE_VALUE) SetStdHandle(which, opened);
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved) {
	if (reason != DLL_PROCESS_ATTACH) return TRUE;
	// The jumps lead into this library, so it must never be unloaded.
	GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (char *)self, &self);
	redirect(function("kernel32", "ReadConsoleInputExW"), read_console_input);
	redirect(function("kernel32", "ResizePseudoConsole"), resize_pseudoconsole);
	wine_create_pipe = copy_system_call(function("ntdll", "NtCreateNamedPipeFile"));
	redirect(function("ntdll", "NtCreateNamedPipeFile"), create_pipe);
	fill_handle(STD_INPUT_HANDLE, "CONIN$");
	fill_handle(STD_OUTPUT_HANDLE, "CONOUT$");
	fill_handle(STD_ERROR_HANDLE, "CONOUT$");
	return TRUE;
}
