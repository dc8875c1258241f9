// Running compute modules: the notation, traffic counts, isolation and the command line.

#include <chrono>
#include <csignal>
#include <thread>

#include "driver/words.hpp"
#include "spv-run/worker.hpp"
#include "support/catch.hpp"
#include "support/execution.hpp"
#include "support/sandbox.hpp"

namespace spvopt::test {
namespace {

using spvrun::ScalarCounts;

std::string reformatted(const char* notation) { return spvrun::formatBuffer(spvrun::parseBuffer({}, notation)); }

Words kernel(const std::string& body, std::string_view environment = kDefaultEnvironment,
             const std::string& pragma = "") {
  return compileGlsl("#version 460\n" + pragma + R"(
      #extension GL_KHR_memory_scope_semantics : require
      layout(local_size_x = 4) in;
      layout(binding = 0) readonly buffer In { vec2 bias; float source[]; };
      layout(binding = 1) buffer Out { float target[]; };
      layout(push_constant) uniform Push { int shift; float gain; };
      layout(constant_id = 7) const int extra = 2;
      shared uint tile[extra + 2];
      void main() { int i = int(gl_GlobalInvocationID.x); )" +
                         body + " }",
                     "comp", "", environment);
}

constexpr const char* kScale = "target[i] = source[i + shift] * gain + extra;";

TEST_CASE("the buffer notation", "[spv-run]") {
  CHECK(reformatted("2x3xf32=1,2,...") == "2x3xf32=\n  1,2,3,\n  4,5,6");
  CHECK(reformatted("4xi8=9,-1,-3,...") == "4xi8=9,-1,-3,-5");
  CHECK(reformatted("3xu16=0xff") == "3xu16=255,255,255");
  CHECK(reformatted("&2xf64") == "2xf64=0,0");
  CHECK(reformatted("u64=18446744073709551615") == "1xu64=18446744073709551615");
  CHECK(spvrun::parseBuffer({}, "5xf16=1,-2.5,65504,6e-8,2049").values<uint16_t>() ==
        std::vector<uint16_t>{0x3c00, 0xc100, 0x7bff, 1, 0x6800});
  CHECK(reformatted("8xu32=random") == reformatted("8xu32=random"));
  CHECK(spvrun::parseBuffer({0, 1}, "8xu32=random").bytes != spvrun::parseBuffer({0, 2}, "8xu32=random").bytes);
  CHECK(spvrun::parsePushConstants("-1,u8=2,1.0") == spvrun::Bytes{255, 255, 255, 255, 2, 0, 0, 0, 0, 0, 0x80, 0x3f});

  const std::pair<const char*, const char*> faults[] = {{"4xf33", "'f33' is not an element type"},
                                                        {"0xf32", "from one element"},
                                                        {"99999x99999xu8", "2 GiB"},
                                                        {"4xu8=256", "'256' is not a value of type u8"},
                                                        {"4xu32=1,2", "2 values for 4"},
                                                        {"2xu32=1,2,3,...", "3 values for 2"},
                                                        {"axf32", "'a' is not a number"},
                                                        {"1xf16=1e9", "not a value"},
                                                        {"2xu32=", "not a value"},
                                                        {"@/no/file", "cannot read"}};
  for (const auto& fault : faults) CHECK_THROWS_WITH(reformatted(fault.first), hasText(fault.second));
}

TEST_CASE("narrow and wide scalars reach a kernel and come back", "[spv-run]") {
  const Words module = compileGlsl(R"(#version 460
      #extension GL_EXT_shader_explicit_arithmetic_types : require
      layout(binding = 0) buffer A { int8_t bytes[]; };
      layout(binding = 1) buffer B { float16_t halves[]; };
      layout(binding = 2) buffer C { double wide; uint64_t big; };
      layout(constant_id = 0) const uint64_t step = 1ul;
      void main() { wide = double(halves[2]) * bytes[4] + bytes.length(); big += step; })");
  const auto result =
      resultOf(module, "buffer=0=5xi8=0,-1,... buffer=1=3xf16=1.5 buffer=2=2xu64=1 spec=0=0x100000000", 2);
  CHECK(result.values<double>()[0] == -1);
  CHECK(result.values<uint64_t>()[1] == 0x100000001);
}

TEST_CASE("a physical pointer is given as the binding of a buffer", "[spv-run]") {
  const Words module = compileGlsl(R"(#version 460
      #extension GL_EXT_buffer_reference : require
      layout(buffer_reference) buffer Values { uint at[]; };
      layout(buffer_reference) buffer Table { Values source; };
      layout(push_constant) uniform Push { Table table; Values target; };
      void main() { target.at[1] = table.source.at[2] + 1; })");
  const std::string run = "push=u64=4,u64=6 buffer=4=u64=5 buffer=5=3xu32=7,8,9 buffer=6=2xu32";
  CHECK(resultOf(module, run, 6).values<uint32_t>() == std::vector<uint32_t>{0, 10});
  CHECK(trafficOf(module, run).of("PhysicalStorageBuffer") == ScalarCounts{2, 1});
  CHECK_THROWS_WITH(trafficOf(module, "push=u64=9,u64=9"), "no buffer was given for addressed buffer '0:9'");
}

TEST_CASE("traffic counts scalars by storage class", "[spv-run]") {
  const std::string body = R"(
      tile[i % 4] = 1; barrier();
      for (int j = 0; j < shift; ++j) target[i] += source[j] + dot(bias, vec2(gain));
      atomicAdd(tile[0], 1u);)";
  for (const Words& module :
       {kernel(body), kernel(body, "vulkan1.0"), kernel(body, "vulkan1.3", "#pragma use_vulkan_memory_model")}) {
    const spvrun::Traffic traffic = trafficOf(module, "data=f32 groups=2 push=3,1.0");
    CHECK(traffic.storageBuffers() == ScalarCounts{8 * 3 * 4, 8 * 3});
    CHECK(traffic.of("Workgroup") == ScalarCounts{8, 16});
    CHECK(traffic.of("PushConstant") == ScalarCounts{8 * (4 + 3), 0});
    CHECK(traffic.of("Private") == ScalarCounts{});
    CHECK(traffic.outOfBounds == 0);
  }
}

TEST_CASE("traffic finds accesses out of bounds", "[spv-run]") {
  const auto violations = [](const char* body, const std::string& run) {
    const spvrun::Traffic traffic = trafficOf(kernel(body), "buffer=0=6xf32=1 buffer=1=4xf32=0 " + run);
    return std::to_string(traffic.outOfBounds) + " " + traffic.outOfBoundsSample;
  };
  CHECK(violations(kScale, "push=0,1.0") == "0 ");
  CHECK(violations(kScale, "push=1,1.0") == "1 index 4 is outside the runtime array in binding 0:0");
  CHECK(violations(kScale, "push=-1,1.0") == "1 index -1 is outside the runtime array in binding 0:0");
  CHECK(violations("if (i + shift < 4) target[i + shift] = 1;", "push=2,0") == "0 ");
  CHECK(violations("tile[i] = 1;", "push=0,0") == "0 ");
  CHECK(violations("tile[i] = 1;", "push=0,0 spec=7=1") == "1 index 3 is outside 3 elements in 'tile'");
  CHECK(violations("float a[3]; a[i] = 1;", "push=0,0 groups=2").starts_with("5 index"));
}

TEST_CASE("a worker outlives a crash and a hang", "[spv-run]") {
  int served = 0;
  spvrun::Worker worker(
      [&](const std::string& request) {
        if (request == "crash") std::raise(SIGSEGV);
        if (request == "hang") std::this_thread::sleep_for(std::chrono::hours(1));
        if (request == "throw") throw spvrun::RunError("as asked");
        return request + std::to_string(++served);
      },
      1);
  CHECK(worker.ask("a") == "a1");
  CHECK(worker.ask("b") == "b2");
  CHECK_THROWS_WITH(worker.ask("crash"), hasText("crashed"));
  CHECK_THROWS_WITH(worker.ask("hang"), "no result after 1 s");
  CHECK_THROWS_WITH(worker.ask("throw"), "as asked");
  CHECK(worker.ask("c") == "c1");
}

TEST_CASE("spv-run runs a kernel", "[spv-run]") {
  const Sandbox box;
  box.write("scale.spv", asBytes(kernel(kScale)));
  const std::string command = "spv-run scale.spv --groups 2 -b 0=12xf32=0,1,... ";
  const std::string complete = command + "--push 1,0.5 --spec 7=10 ";
  CHECK(box.run(complete + "-b '0:1=&2x4xf32'").out == "0:1=2x4xf32=\n  11.5,12,12.5,13,\n  13.5,14,14.5,15\n");

  const CommandResult measured = box.run(complete + "-b '1=&8xf32' --save 1=out.bin --traffic --time");
  CHECK(measured.status == 0);
  CHECK(countLines(measured.out, "^StorageBuffer +8 +8$|^out of bounds: 0$|^time: [0-9.]+ ms on llvmpipe") == 3);
  CHECK(spvrun::parseBuffer({}, "@" + box.path("out.bin")).values<float>().back() == 15);
  CHECK(box.run(complete + "-b 1=7xf32 --traffic").status == 1);

  const std::pair<std::string, const char*> faults[] = {
      {complete, "no buffer was given for storage buffer 0:1"},
      {command + "-b 1=8xf32 --push 1", "the block needs 8 bytes, but got 4"},
      {"spv-run scale.spv --push 0,0 -b 0=1xf32 -b 1=8xf32", "0:0 'In': the block needs 8 bytes, but got 4"},
      {complete + "-b 1=8xf32 -b 0:1=8xf32", "given twice"},
      {complete + "-b 8xf32", "does not start with a binding"},
      {complete + "-b 1=8xf32 --spec 7=0.5", "'0.5' is not a value of type i32"},
      {complete + "-b 1=8xf32 --entry other", "is called 'other'"},
      {complete + "-b 1=8xf32 --save 5=x", "no buffer was given for binding 0:5"},
      {complete + "-b 1=8xf32 --device nonesuch", "no Vulkan device matches 'nonesuch'"},
      {complete + "--exact", "--compare"},
      {"spv-run out.bin", "out.bin: "}};
  for (const auto& [line, message] : faults) {
    const CommandResult result = box.run(line);
    INFO(line);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, hasText(message));
  }
}

TEST_CASE("spv-run compares files and folders", "[spv-run]") {
  const Sandbox box;
  const Words scale = kernel(kScale);
  const Words idle = kernel("");
  for (const std::string folder : {"a/", "b/"}) {
    box.write(folder + "deep/same.spv", asBytes(scale));
    box.write(folder + "idle.spv", asBytes(idle));
  }
  const auto compare = [&](const std::string& arguments) {
    const CommandResult result = box.run("spv-run --compare " + arguments);
    return std::to_string(result.status) + " " + result.out + result.err;
  };
  CHECK(compare("a/deep/same.spv b/deep/same.spv --exact") == "0 same\n");
  CHECK(compare("a/idle.spv b/idle.spv") == "2 could not run: no output was written\n");
  CHECK(compare("a/deep/same.spv b/idle.spv").starts_with("1 different: storage buffer 0:1 'Out', target[0]: "));
  CHECK(compare("a b/idle.spv").starts_with("2 error: --compare takes"));
  CHECK(compare("a/deep b/deep").starts_with("0 same.spv: same\n"));

  box.write("a/alone.spv", asBytes(scale));
  box.write("a/broken.spv", asBytes(scale));
  box.write("b/broken.spv", asBytes(idle));
  const std::string folders = compare("a b");
  CHECK(folders.starts_with("1 alone.spv: could not run: "));
  CHECK_THAT(folders, hasText("\n1 same, 1 different, 2 could not run\n"));
}

}  // namespace
}  // namespace spvopt::test
