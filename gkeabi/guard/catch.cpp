//go:build gke_cxx

// Only an engine with C++ should need its compiler, so gke build sets the tag.
#include <cstdio>
#include <exception>
#include <string>

#include "guard.h"

extern "C" void gke_guard_catch(void (*function)(void *), void *argument) {
    char message[512];
    auto note = [&](const char *what) { std::snprintf(message, sizeof message, "uncaught exception: %s", what); };
    try {
        function(argument);
        return;
    } catch (const std::exception &e) {
        note(e.what());
    } catch (const std::string &text) {
        note(text.c_str());
    } catch (const char *text) {
        note(text ? text : "null");
    } catch (...) {
        note("of an unknown type");
    }
    gke_guard_fail(message); // not from the handler, which must end first
}
