"""The runtimes that execute a network. No other module of `scirel.inference` imports one."""
