# The rest of this file runs the modules above, and serves the data from memory.
def _start(main, sources, data, settings):
    import builtins
    import io
    import os
    import sys
    from importlib.machinery import ModuleSpec
    from types import ModuleType, SimpleNamespace

    root = os.path.dirname(os.path.abspath(sys.argv[0]))
    packages, folders = (
        {name[:at] for name in names for at, letter in enumerate(name) if letter == "/"}
        for names in (sources, [*sources, *data])
    )
    real_open, real_stat, real_listdir = io.open, os.stat, os.listdir

    def packed(path, names):
        whole = "" if isinstance(path, int) else os.path.abspath(os.fsdecode(path))
        for start in os.path.join(root, ""), os.path.join(os.getcwd(), ""):
            name = whole[len(start) :].replace(os.sep, "/")
            if whole.startswith(start) and name in names:
                return name
        return None

    def run(name, namespace):
        namespace.setdefault("__file__", os.path.join(root, name))
        exec(compile(sources[name], "<" + name + ">", "exec"), namespace)

    class Importer:
        def find_spec(self, name, path=None, target=None):
            for folder in [root, *sys.path] if path is None else path:
                stem = os.path.join(folder, name.rpartition(".")[2])
                file = packed(stem + "/__init__.py", sources) or packed(stem + ".py", sources)
                if file or packed(stem, packages):
                    spec = ModuleSpec(name, self, loader_state=file)
                    if not file or file.endswith("/__init__.py"):
                        spec.submodule_search_locations = [stem]
                    return spec
            return None

        def create_module(self, spec):
            return None

        def exec_module(self, module):
            if module.__spec__.loader_state:
                run(module.__spec__.loader_state, vars(module))

        def get_data(self, path):
            with open(path, "rb") as file:
                return file.read()

        def get_resource_reader(self, name):
            from pathlib import Path

            return SimpleNamespace(files=lambda: Path(sys.modules[name].__path__[0]))

    def content(name):
        import base64
        import zlib

        return zlib.decompress(base64.b85decode(data[name]))

    def open_packed(file, mode="r", buffering=-1, encoding=None, errors=None, *more, **named):
        name = not set(mode) & set("wax+") and packed(file, data)
        if not name:
            return real_open(file, mode, buffering, encoding, errors, *more, **named)
        stream, newline = io.BytesIO(content(name)), more[0] if more else named.get("newline")
        return stream if "b" in mode else io.TextIOWrapper(stream, encoding, errors, newline)

    def stat_packed(path, **named):
        name = packed(path, data)
        if not name and not packed(path, folders):
            return real_stat(path, **named)
        mode, size = (0o100444, len(content(name))) if name else (0o40555, 0)
        return os.stat_result((mode, 0, 0, 1, 0, 0, size, 0, 0, 0))

    def listdir_packed(path="."):
        name = packed(path or ".", folders)
        if not name:
            return real_listdir(path)
        inner = [each[len(name) + 1 :] for each in [*sources, *data] if each.startswith(name + "/")]
        return sorted({each.partition("/")[0] for each in inner})

    sys.meta_path.insert(2, Importer())  # after Python's built-in modules, as a script's folder is
    if data:
        builtins.open = io.open = open_packed
        os.stat, os.listdir = stat_packed, listdir_packed
    if settings and not os.environ.get("ENTRANT_OWN_PARAMS"):
        os.environ["ENTRANT_PARAMS"] = os.path.join(root, settings)
    namespace = globals()  # which a worker of multiprocessing looks in
    if __name__ == "__main__":  # a module of its own, so that it rebinds no name used here
        sys.modules[__name__] = ModuleType(__name__)
        namespace = vars(sys.modules[__name__])
        namespace["__file__"] = os.path.abspath(sys.argv[0])
    run(main, namespace)
