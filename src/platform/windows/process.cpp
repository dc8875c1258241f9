#include "platform/process.hpp"

#include <array>
#include <future>

#include "platform/path.hpp"
#include "platform/program.hpp"
#include "platform/windows/command_line.hpp"
#include "platform/windows/system.hpp"

namespace spvopt::platform {
namespace {

/// Left to itself, CreateProcess() would look in the working folder before PATH, and hand a batch file to cmd.exe.
std::wstring findProgram(const std::string& name) {
  const std::wstring folders = toUtf16(folderOf(name).empty() ? environmentVariable("PATH").value_or("") : ".");
  const std::wstring file = toUtf16(name);
  std::wstring path = queryText([&](wchar_t* buffer, DWORD size) {
    return ::SearchPathW(folders.c_str(), file.c_str(), L".exe", size, buffer, nullptr);
  });
  if (DWORD type = 0; !::GetBinaryTypeW(path.c_str(), &type)) {
    throw std::system_error(std::make_error_code(std::errc::executable_format_error));
  }
  return path;
}

/// One of the child's standard streams. Our end is open only if the stream is captured.
struct ChildStream {
  Handle ourEnd;
  Handle childEnd;

  ChildStream(DWORD stream, bool isCaptured) {
    if (isCaptured) {
      HANDLE readEnd = nullptr;
      HANDLE writeEnd = nullptr;
      checked(::CreatePipe(&readEnd, &writeEnd, nullptr, 0));
      ourEnd = Handle(readEnd);
      childEnd = Handle::duplicate(Handle(writeEnd).get(), /*isInheritable=*/true);
    } else if (const HANDLE ours = ::GetStdHandle(stream); ours != nullptr && ours != INVALID_HANDLE_VALUE) {
      childEnd = Handle::duplicate(ours, /*isInheritable=*/true);
    }
  }

  std::string drain() const {
    std::string text;
    if (!ourEnd.isOpen()) return text;
    std::array<char, 1 << 14> buffer{};
    while (const size_t count = readSome(ourEnd.get(), buffer.data(), buffer.size())) text.append(buffer.data(), count);
    return text;
  }
};

using ChildStreams = std::array<ChildStream, 3>;

/// Limits what a child inherits to its own streams. It would otherwise hold open the pipes of another thread's child.
class InheritanceList {
 public:
  explicit InheritanceList(const ChildStreams& streams) {
    for (const ChildStream& stream : streams) {
      if (stream.childEnd.isOpen()) handles_.push_back(stream.childEnd.get());
    }
    SIZE_T size = 0;
    ::InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    storage_.resize(size);
    checked(::InitializeProcThreadAttributeList(get(), 1, 0, &size));
    if (isEmpty()) return;
    checked(::UpdateProcThreadAttribute(get(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles_.data(),
                                        handles_.size() * sizeof(HANDLE), nullptr, nullptr));
  }
  InheritanceList(const InheritanceList&) = delete;
  InheritanceList& operator=(const InheritanceList&) = delete;
  ~InheritanceList() { ::DeleteProcThreadAttributeList(get()); }

  bool isEmpty() const { return handles_.empty(); }
  LPPROC_THREAD_ATTRIBUTE_LIST get() { return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage_.data()); }

 private:
  std::vector<HANDLE> handles_;
  std::vector<char> storage_;
};

Handle spawn(const std::vector<std::string>& arguments, const ChildStreams& streams) try {
  const std::wstring program = findProgram(arguments[0]);
  std::wstring line = toUtf16(joinCommandLine(arguments));
  InheritanceList inherited(streams);
  STARTUPINFOEXW startup{};
  startup.StartupInfo.cb = sizeof startup;
  startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  startup.StartupInfo.hStdInput = streams[0].childEnd.get();
  startup.StartupInfo.hStdOutput = streams[1].childEnd.get();
  startup.StartupInfo.hStdError = streams[2].childEnd.get();
  startup.lpAttributeList = inherited.get();
  PROCESS_INFORMATION child{};
  checked(::CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, !inherited.isEmpty(),
                           EXTENDED_STARTUPINFO_PRESENT, nullptr, nullptr, &startup.StartupInfo, &child));
  ::CloseHandle(child.hThread);
  return Handle(child.hProcess);
} catch (const std::system_error& error) {
  throw std::system_error(error.code(), "cannot run '" + arguments[0] + "'");
}

}  // namespace

ProcessResult runProcess(const std::vector<std::string>& arguments, Capture capture) {
  ChildStreams streams{
      {{STD_INPUT_HANDLE, false}, {STD_OUTPUT_HANDLE, capture.output}, {STD_ERROR_HANDLE, capture.errors}}};
  const Handle child = spawn(arguments, streams);
  for (ChildStream& stream : streams) stream.childEnd = {};

  // The child may block on either pipe, and Windows cannot wait for both, so each has a thread.
  const std::launch policy = capture.output && capture.errors ? std::launch::async : std::launch::deferred;
  std::future<std::string> errors = std::async(policy, [&] { return streams[2].drain(); });
  ProcessResult result{.output = streams[1].drain(), .errors = errors.get()};

  DWORD status = 0;
  ::WaitForSingleObject(child.get(), INFINITE);
  checked(::GetExitCodeProcess(child.get(), &status));
  result.status = static_cast<int>(status);
  return result;
}

}  // namespace spvopt::platform
